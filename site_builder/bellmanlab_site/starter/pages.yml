# Publishes the course on every push to main. In the repository's settings, set Pages > Source to "GitHub Actions".
name: Publish the course
# The repository holds every key, so it must be private, which Pages allows only on a paid plan. On the free plan,
# delete this file, build on your own computer, and put only the folder `dist` into a public repository.
on:
  push:
    branches: [main]
  workflow_dispatch:
permissions:
  contents: read
  pages: write
  id-token: write
concurrency: pages
jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      # The wheel is the version of Bellman Lab that made this course. Replace it to upgrade.
      - run: pip install .github/bellmanlab-*.whl
      - run: bellmanlab build . -o dist
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist
      - id: deploy
        uses: actions/deploy-pages@v5
