module example {
  requires dev.fenceline.executor;
}
