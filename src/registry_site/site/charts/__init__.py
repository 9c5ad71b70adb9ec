"""Where the marks of a chart go. The templates in charts/ draw them as SVG."""
