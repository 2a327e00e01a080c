const CAPACITY = 3;

export class Bucket {
  tokens = CAPACITY;
  refused = 0;

  request(cost: number): boolean {
    const granted = cost <= this.tokens;
    if (granted) this.tokens -= cost;
    else this.refused++;
    return granted;
  }

  refill(): void {
    this.tokens = Math.min(CAPACITY, this.tokens + 1);
  }
}
