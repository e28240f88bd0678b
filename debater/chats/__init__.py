"""Group chats: who speaks next is data, and an AG2 workflow channel keeps the order."""

from debater.chats.hold import Member, Said, hold

__all__ = ["Member", "Said", "hold"]
