"""What directives become. Class `C` of `NAME.py` is drawn by macro `C` of `templates/widgets/NAME.html`."""
