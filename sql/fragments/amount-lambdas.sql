-- Named lambdas for a WITH clause. `parse_quantity` returns (amount or NULL, unit).
-- catalog/quantity is slow to plan and to run. It is therefore mapped over an array that
-- is empty for "", "1234.5" and "1234.5 USD".
(text -> if(substring(text, -4, 1) = ' ' AND right(text, 3) BETWEEN 'AAA' AND 'ZZZ', right(text, 3), '')) AS currency_suffix,
(text -> if(left(text, 1) BETWEEN '0' AND '9',
  toFloat64OrNull(left(text, length(text) - 4 * (currency_suffix(text) != ''))), NULL)) AS parse_plain_amount,
(text -> if(parse_plain_amount(text) IS NOT NULL, (parse_plain_amount(text), currency_suffix(text)),
  arrayMap(quantity -> (toFloat64OrNull(toString(quantity.1)), quantity.2),
    arrayMap({{catalog/quantity}}, arrayResize([text], text != '' AND parse_plain_amount(text) IS NULL)))[1])) AS parse_quantity
