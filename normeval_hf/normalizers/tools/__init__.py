"""An adapter for each built-in tool."""
