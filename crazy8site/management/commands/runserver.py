"""Daphne's, with sockets. As an installed app, Daphne would choose the event loop before ``serve`` can."""

from daphne.management.commands.runserver import Command

__all__ = ["Command"]
