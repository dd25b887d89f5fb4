// node clicker.cjs JOB COUNT: prints the seconds that each of five rounds of one of clicker.rel's jobs takes.
const Decimal = require("break_infinity.js");

const [interest, growth, share, base] = [1.0001, 1.15, 97, 15].map((number) => new Decimal(number));

const jobs = {
  earn(seconds) {
    let [cookies, income, price] = ["1e400", "1e398", "1e401"].map((text) => new Decimal(text));
    for (let second = 0; second < seconds; ++second) {
      cookies = cookies.add(income).mul(interest);
      if (cookies.gte(price)) {
        cookies = cookies.sub(price);
        price = price.mul(growth);
        income = income.add(price.div(share));
      }
    }
    return cookies;
  },
  price_list(shops) {
    let cookies = new Decimal("1e400");
    for (let owned = 0; owned < shops; ++owned) cookies = cookies.add(base.mul(growth.pow(5000 + (owned % 4096))));
    return cookies;
  },
};

for (let round = 0; round < 5; ++round) {
  const start = performance.now();
  const cookies = jobs[process.argv[2]](Number(process.argv[3]));
  console.log((performance.now() - start) / 1000, cookies.log10());
}
