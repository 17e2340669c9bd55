export interface Gateway {
  charge(cents: number, idempotencyKey: string): Promise<string>;
}

const MAX_ATTEMPTS = 3;

/** Charge the card for an order, and return the gateway's receipt. */
export async function chargeCard(gateway: Gateway, orderId: number, cents: number) {
  const idempotencyKey = `order-${orderId}`;
  for (let attempt = 1; ; attempt++) {
    try {
      return await gateway.charge(cents, idempotencyKey);
    } catch (error) {
      if (attempt === MAX_ATTEMPTS) {
        throw error;
      }
    }
  }
}
