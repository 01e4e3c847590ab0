"""What runs on a server's event loop: sockets, the hub that feeds them, and the ticker."""
