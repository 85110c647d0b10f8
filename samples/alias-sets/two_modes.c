// Stratified sets merge upwards too; Steensgaard's do not.
int both(int i) {
  int x = 0;
  int *left[2], *right[2];
  left[i] = &x;
  right[i] = &x;
  *left[i] = 1;
  return *right[i];
}
