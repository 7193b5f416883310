// Points [x, y], and routes, which are lists of points an equal step apart.

export const plus = (a, b) => [a[0] + b[0], a[1] + b[1]];
export const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
export const distance = (a, b) => Math.hypot(...minus(a, b));
export const mean = (points) => points.reduce(plus).map((sum) => sum / points.length);

/** The item that costs least, or undefined if there are none. */
export const least = (items, cost) => items.reduce((best, item) => (cost(item) < cost(best) ? item : best), items[0]);

/** The point so many steps along the route. The steps need not be whole. */
export function along(route, steps) {
  const index = Math.min(Math.floor(steps), route.length - 2);
  return plus(
    route[index],
    minus(route[index + 1], route[index]).map((length) => length * (steps - index)),
  );
}

/** How many steps along the route it comes nearest to the point. */
export function stepsNearest(route, point) {
  const nearestInEachStep = route.slice(1).map((end, index) => {
    const [[x, y], [dx, dy]] = [minus(point, route[index]), minus(end, route[index])];
    return index + Math.max(0, Math.min(1, (x * dx + y * dy) / (dx * dx + dy * dy)));
  });
  return least(nearestInEachStep, (steps) => distance(along(route, steps), point));
}
