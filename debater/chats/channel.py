"""A speaking order as an AG2 workflow channel."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from ag2 import Agent
from ag2.knowledge import MemoryKnowledgeStore
from ag2.network import (
    EV_CHANNEL_INVITE,
    EV_TEXT,
    WORKFLOW_TYPE,
    AgentClient,
    AgentTarget,
    ChannelState,
    Envelope,
    Hub,
    TerminateTarget,
    Transition,
    TransitionGraph,
    WorkflowAdapter,
    WorkflowState,
    default_handler,
    register_condition,
)

from debater.chats.members import Form, Member, Message, Messages, Speaker
from debater.chats.minds import Mind
from debater.chats.order import END, Order


@dataclass
class _Spoke:
    """Fires when a member ends a turn with this outcome, or with any if it is None."""

    agent_id: str
    outcome: str | None
    name: ClassVar[str] = "debater_spoke"

    def evaluate(self, state: WorkflowState, envelope: Envelope) -> bool:
        return envelope.sender_id == self.agent_id and self.outcome in (None, envelope.event_data["outcome"])


register_condition(_Spoke)


@dataclass
class Channel:
    hub: Hub
    id: str
    clients: Mapping[str, AgentClient]

    async def next_speaker(self) -> str | None:
        """The member whom the hub expects, or None once it has closed the channel."""
        if (await self.hub.get_channel(self.id)).state is not ChannelState.ACTIVE:
            return None
        state = self.hub.adapter_state(self.id)
        assert isinstance(state, WorkflowState)
        return {client.agent_id: name for name, client in self.clients.items()}[
            str(state.expected_next_speaker)
        ]

    async def messages(self) -> list[Message]:
        """Everything that has been posted, as the hub keeps it."""
        posted = (each for each in await self.hub.read_wal(self.id) if each.event_type == EV_TEXT)
        return [Message(**envelope.event_data) for envelope in posted]

    async def ask(self, member: str, speaker: Speaker[Form], heard: Messages) -> Form | None:
        """What a member's agent makes of the messages."""
        reply = await self.clients[member].agent.ask(*speaker.reads(heard))
        return speaker.form.model_validate_json(reply.body) if reply.body else None

    async def post(self, member: str, message: Message) -> None:
        client = self.clients[member]
        await client.send_envelope(
            Envelope(
                channel_id=self.id,
                sender_id=client.agent_id,
                audience=None,
                event_type=EV_TEXT,
                event_data=message.but(sender=member).model_dump(mode="json"),
            )
        )


@asynccontextmanager
async def open_channel(order: Order, members: Mapping[str, Member], turns: int) -> AsyncIterator[Channel]:
    # The hub's sweepers are never started, so no turn or chat runs out of time.
    hub = Hub(MemoryKnowledgeStore(), invite_ack_timeout=24 * 3600)
    hub.register_adapter(WorkflowAdapter())  # type: ignore[arg-type]
    task = asyncio.current_task()
    assert task
    cancellations = task.cancelling()
    try:
        # A channel needs two agents, and a chat may have one member.
        chair = await _join(hub, Agent("debater-chair"))
        clients = {name: await _join(hub, _agent(name, member)) for name, member in members.items()}
        ids = {member: client.agent_id for member, client in clients.items()}
        graph = TransitionGraph(
            initial_speaker=ids[order.first],
            transitions=[
                Transition(
                    _Spoke(ids[rule.after], rule.when),
                    TerminateTarget() if rule.to == END else AgentTarget(ids[rule.to]),
                )
                for rule in order.next
            ],
            max_turns=turns,
        )
        opened = await chair.open(
            type=WORKFLOW_TYPE, target=list(ids.values()), knobs={"graph": graph.to_dict()}
        )
        # AG2 waits for its invitations with `wait_for`, which on Python 3.11 can lose a cancellation.
        if task.cancelling() > cancellations:
            raise asyncio.CancelledError
        yield Channel(hub, opened.channel_id, clients)
    finally:
        closing = asyncio.create_task(hub.close())
        try:
            await asyncio.shield(closing)
        finally:
            await closing


def _agent(name: str, member: Member) -> Agent:
    return Agent(name, [member.system], config=Mind(member)) if isinstance(member, Speaker) else Agent(name)


async def _join(hub: Hub, agent: Agent) -> AgentClient:
    client = await hub.register(agent, attach_plugin=False)
    client.on_envelope(partial(_accept_invitation, client))
    return client


async def _accept_invitation(client: AgentClient, envelope: Envelope) -> None:
    if envelope.event_type == EV_CHANNEL_INVITE:
        await default_handler(envelope, client)
