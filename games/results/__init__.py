"""What a game leaves behind when it ends: places, careers and ratings."""
