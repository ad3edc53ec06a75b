FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir -c /source/constraints.txt "/source[all]" \
    && useradd --create-home eigenwalker \
    && install -d -o eigenwalker /data

USER eigenwalker
ENV EIGENWALKER_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["eigenwalker", "serve", "--host", "0.0.0.0"]
