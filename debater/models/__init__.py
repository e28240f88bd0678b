"""Models: their names, prompts, calls and cost. Importing this loads neither AG2 nor NumPy."""

from debater.models.calls import Answerer, Calls
from debater.models.fields import Odds, Phrase, Sentence, sentence_starting
from debater.models.gate import Gate
from debater.models.local.encoders import load_encoder, load_entailment
from debater.models.local.readers import Encoder, Entailment, Inference
from debater.models.names import Model, Profile, check_ready, default_debater, default_judge, parse_model
from debater.models.prompts import Prompt, render_prompt
from debater.models.sync import run_sync
from debater.models.tasks import together

__all__ = [
    "Answerer",
    "Calls",
    "Encoder",
    "Entailment",
    "Gate",
    "Inference",
    "Model",
    "Odds",
    "Phrase",
    "Profile",
    "Prompt",
    "Sentence",
    "check_ready",
    "default_debater",
    "default_judge",
    "load_encoder",
    "load_entailment",
    "parse_model",
    "render_prompt",
    "run_sync",
    "sentence_starting",
    "together",
]
