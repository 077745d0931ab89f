import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fromBinary, toBinary } from '@bufbuild/protobuf';
import { FileDescriptorProtoSchema, FileDescriptorSetSchema } from '@bufbuild/protobuf/wkt';
import type { Server } from '@grpc/grpc-js';
import type { MessageTypeDefinition } from '@grpc/proto-loader';
import { ReflectionService } from '@grpc/reflection';

/**
 * Serves buf's descriptors as they are. proto-loader would make them anew, without their imports or comments,
 * and grpcurl could then resolve no type from another package.
 */
export function addReflection(server: Server, services: string[]): void {
  const built = readFileSync(createRequire(import.meta.url).resolve('#dist/descriptors.binpb'));
  const fileDescriptorProtos = fromBinary(FileDescriptorSetSchema, built).file.map((file) =>
    Buffer.from(toBinary(FileDescriptorProtoSchema, file)),
  );
  const contracts = { fileDescriptorProtos } as MessageTypeDefinition<object, object>;
  new ReflectionService({ contracts }, { services: [...services, 'grpc.health.v1.Health'] }).addToServer(
    server,
  );
}
