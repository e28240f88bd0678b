"""The best answer to an argument, built in parts as in AMERICANO (Hu, Chan and Yin)."""

from debater.arguments.counter.brief import Brief
from debater.arguments.counter.pipeline import best_answer, build_counter

__all__ = ["Brief", "best_answer", "build_counter"]
