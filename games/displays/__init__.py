"""TVs: putting a table or a group on one, what it shows, and asking to join from its QR code."""
