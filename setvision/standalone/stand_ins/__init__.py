"""What stands in, in a browser, for the libraries that have no build for one."""
