version: v2
plugins:
  - local: node_modules/.bin/protoc-gen-ts_proto
    out: libs/contracts/src/generated
    strategy: all
    opt:
      - outputServices=generic-definitions
      # A field has one name, from the table through the contract to HTTP.
      - snakeToCamel=false
      - stringEnums=true
      - enumsAsLiterals=true
      - removeEnumPrefix=true
      - unrecognizedEnum=false
      - outputJsonMethods=false
      - exportCommonSymbols=false
      - useExactTypes=false
      - useOptionals=messages
      - env=node
      - importSuffix=.ts
