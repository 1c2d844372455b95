// Matches an exchange's orders, in doubly linked queues, with sums of money in 64 bits.
#include "training.h"

typedef struct Order {
    struct Order *previous, *next;
    int64_t time;
    int32_t price;
    uint16_t quantity;
    uint8_t trader;
} Order;

typedef struct {
    Order sides[2], *spare; // each side's head, best price first
    int64_t balances[16], turnover;
} Book;

static void retire(Book *book, Order *order) {
    order->previous->next = order->next;
    order->next->previous = order->previous;
    order->next = book->spare;
    book->spare = order;
}

static void rest(Book *book, Order *head, Order wanted, int sign) {
    Order *after = head, *order = book->spare ? book->spare : allocate(sizeof *order);
    book->spare = book->spare ? book->spare->next : NULL;
    while (after->next != head && sign * (after->next->price - wanted.price) >= 0)
        after = after->next;
    *order = wanted;
    order->previous = after;
    order->next = after->next;
    after->next->previous = order;
    after->next = order;
}

static void submit(Book *book, Order order, bool buys) {
    Order *other = &book->sides[!buys];
    int sign = buys ? 1 : -1;
    while (order.quantity && other->next != other &&
           sign * (order.price - other->next->price) >= 0) {
        Order *best = other->next;
        uint16_t traded = order.quantity < best->quantity ? order.quantity : best->quantity;
        int64_t value = (int64_t)traded * best->price;
        book->balances[order.trader] -= sign * value + value / 1000;
        book->balances[best->trader] += sign * value;
        book->turnover += value;
        order.quantity -= traded;
        if ((best->quantity -= traded) == 0)
            retire(book, best);
    }
    if (order.quantity)
        rest(book, &book->sides[buys], order, sign);
    if (other->previous != other && order.time - other->previous->time > 200000000000)
        retire(book, other->previous);
}

int main(void) {
    static Book book;
    for (int side = 0; side < 2; side++)
        book.sides[side].previous = book.sides[side].next = &book.sides[side];
    for (int i = 0; i < 2500; i++) {
        int draw = random_below(1 << 20);
        Order order = {.time = i * 1000000007LL,
                       .price = 250000 + draw % 41,
                       .quantity = (uint16_t)(1 + draw % 900),
                       .trader = (uint8_t)(draw >> 16)};
        submit(&book, order, draw >> 11 & 1);
    }
    for (int i = 0; i < COUNT_OF(book.balances); i++)
        note(book.balances[i]);
    note(book.turnover);
    return finish();
}
