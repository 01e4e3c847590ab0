"""Where people meet before a game and talk during it: members, hosting, starting, seat links and chat."""
