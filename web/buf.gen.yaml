version: v2
clean: true
inputs:
  - directory: ../proto
    paths:
      - ../proto/wizard/v1/client.proto
      - ../proto/wizard/v1/coach.proto
      - ../proto/wizard/v1/game.proto
      - ../proto/wizard/v1/result.proto
      - ../proto/wizard/v1/server.proto
plugins:
  - local: protoc-gen-es
    out: src/gen
    opt: target=ts
