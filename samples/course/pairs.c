int is_product(int n) {
  for (int i = 2; i < n; i++)
    for (int j = 2; j <= i; j++)
      if (i * j == n)
        return 1;
  return 0;
}
