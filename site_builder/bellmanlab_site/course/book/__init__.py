"""The forms in which people bring their notes: tables of contents, notebooks, front matter, BibTeX and TeX."""
