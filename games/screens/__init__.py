"""What each viewer's page shows, as small regions that can be compared, cached and sent one by one."""
