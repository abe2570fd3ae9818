"""IPython integration, for desktop Jupyter and for the browser's kernel."""
