"""What running the site takes: reading settings, starting up, backups, health, locks, logs and tuning."""
