"""What people judge, and what they say of it."""
