"""Group chats: who speaks next is data, and an AG2 workflow channel keeps the order and the messages."""

from debater.chats.hold import converse, hold
from debater.chats.members import Clerk, Member, Message, Messages, Speaker

__all__ = ["Clerk", "Member", "Message", "Messages", "Speaker", "converse", "hold"]
