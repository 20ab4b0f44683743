// Preloaded into server-everything, which would listen on every interface and does not say which port it got.
const { Server } = require('node:net');
const listen = Server.prototype.listen;
Server.prototype.listen = function (_port, callback) {
  this.once('listening', () => console.log(`listening ${this.address().port}`));
  return listen.call(this, 0, '127.0.0.1', callback);
};
