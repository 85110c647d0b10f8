// Walking a list makes a set that points to itself.
struct node { struct node *next; int value; };

int last(struct node *list) {
  while (list->next)
    list = list->next;
  return list->value;
}
