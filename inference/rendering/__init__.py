"""Notes to sound: the pianos, rooms and other noises that the transcriber learns from."""
