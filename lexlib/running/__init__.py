"""Long work in progress: showing it, and stopping it."""
