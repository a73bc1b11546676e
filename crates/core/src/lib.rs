//! Commands, screens, config, storage and the control socket.
