// Preloaded into other people's servers, which would listen on every interface. Passing a host to `listen`
// would make binding asynchronous, and some of them read their port at once, so this goes one step lower.
import { Server } from 'node:net';

const bind = Server.prototype._listen2;
if (!bind) throw new Error('This version of Node cannot be kept on loopback');

Server.prototype._listen2 = function (_address, port, _family, ...rest) {
  return bind.call(this, '127.0.0.1', port, 4, ...rest);
};
