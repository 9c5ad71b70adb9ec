"""What is published, built once for pages, the API and the terminal."""
