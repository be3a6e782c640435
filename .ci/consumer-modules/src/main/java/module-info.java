module example {
  requires dev.fenceline.agrona;
  requires dev.fenceline.micrometer;
}
