"""Message-passing networks for plain graphs."""
