FROM python:3.12-slim

COPY . /opt/kbgraph
RUN pip install --no-cache-dir /opt/kbgraph \
    && useradd --create-home kbgraph \
    && install -d -o kbgraph /var/lib/kbgraph

USER kbgraph
ENV KBGRAPH_HOME=/var/lib/kbgraph
WORKDIR /data
ENTRYPOINT ["kbgraph"]
CMD ["--help"]
