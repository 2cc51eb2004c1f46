"""Only the module that profiles name. The engines are in filemart/build/engines/."""
