# The official Neo4j image, with kbgraph beside it. See docs/servers.md.
name: kbgraph

services:
  neo4j:
    image: neo4j:5.26-community
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to 8 or more characters}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - graph:/data
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://localhost:7474"]
      interval: 3s
      retries: 40

  kbgraph:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    profiles: [command] # run on demand, never by `up`
    depends_on:
      neo4j:
        condition: service_healthy
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: ${NEO4J_PASSWORD}
    volumes:
      - models:/var/lib/kbgraph
      - ${KBGRAPH_DATA:-${PWD}}:/data

volumes:
  graph:
  models:
