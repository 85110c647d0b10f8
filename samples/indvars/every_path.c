// A variable is linear only if every path adds the same amount.
int score(int n, int gap) {
  int place = 0, points = 0;
  for (int i = 0; i < n; i++)
    if (i % 2) {
      place += gap;
      points += 1;
    } else {
      place += gap;
      points += 5;
    }
  return place + points;
}
