"""Run a course's labs, keys and programs before a reader can meet them. Each result is cached by its own inputs."""
