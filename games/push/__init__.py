"""Web Push: notices that reach a phone while the site is closed."""
