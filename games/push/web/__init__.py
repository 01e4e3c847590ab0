"""The pages with which people choose and open notifications."""
