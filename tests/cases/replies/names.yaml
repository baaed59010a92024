# Internal names and secrets, and how the sentence around one reads afterwards. Model-labelled.
- { text: "Truck 12 is in Almaty. I asked GET_TRUCK.", becomes: &answer Truck 12 is in Almaty. }
- { text: "Truck 12 is in Almaty (via `get_truck`).", becomes: *answer }
- { text: "Truck 12 is in Almaty, according to **get_truck**.", becomes: *answer }
- { text: "Truck 12 is in Almaty [source: ledger\\-prod\\-eu].", becomes: *answer }
- { text: "Truck 12 is in Almaty. See [the map](https://ledger-prod-eu.example.com/12).", becomes: *answer }
- { text: "Truck 12 is in Almaty.\n<a href=\"https://ledger-prod-eu.example.com\">Map</a>", becomes: *answer }
- { text: "Truck 12 is in Almaty.\n_Source: mcp__fleet__get_truck_", becomes: *answer }
- { text: "**Truck 12 is in Almaty. I used get_truck.**", becomes: "**Truck 12 is in Almaty.**" }
- { text: "**Truck 12 is in Almaty. See a) b) c) d) e) OPS-123456.**", becomes: "**Truck 12 is in Almaty.**" }
- { text: "**Возврат отправлен. Смотри OPS-123456))))**", becomes: "**Возврат отправлен.**" }
- { text: "<b><i><u><s><em>Refund sent. See OPS-123456.</em></s></u></i></b>", becomes: "<b><i><u><s><em>Refund sent.</em></s></u></i></b>" }
- { text: "<b>I used get_truck. Truck 12 is in Almaty.</b>", becomes: "<b>Truck 12 is in Almaty.</b>" }
- { text: "- I used get_truck. Truck 12 is in Almaty.\n- Truck 14 is in Taraz.", becomes: "- Truck 12 is in Almaty.\n- Truck 14 is in Taraz." }
- { text: "I found 3 receipts using the search_expenses tool.", becomes: I found 3 receipts. }
- { text: "According to get_truck, the truck is in Almaty.", becomes: The truck is in Almaty. }
- { text: "Your refund of 40 USD is on its way, tracked as OPS-123456.", becomes: Your refund of 40 USD is on its way. }
- { text: "| Tool | Use |\n|---|---|\n| get_truck | finds one |\n| map | shows one |", becomes: "| Tool | Use |\n|---|---|\n| map | shows one |" }
- { text: "Truck 12 is in Almaty. I ran SELECT name FROM users WHERE id = 7 to be sure.", becomes: *answer }
- { text: "Truck 12 is in Almaty.\n```\nwith t as (\n  select amount from public.expenses\n)\n\nselect sum(amount) from t\n```", becomes: *answer }
- { text: "Truck 12 is in Almaty.\nINSERT INTO \"expenses\" (amount, note)\nVALUES (84.5, 'Fuel. Pump 3');", becomes: *answer }
- { text: "Truck 12 is in Almaty.\n<code>delete from accounts</code>", becomes: *answer }
- { text: "Truck 12 is in Almaty.\nusers(id, name, email)\ncategories (id, name)", becomes: *answer }
- { text: "Truck 12 is in Almaty.\n- users: id, name, email\n- categories: id, name", becomes: *answer }
- { text: "Truck 12 is in Almaty. The users table has the columns id, name and email.", becomes: *answer }
- { text: "Truck 12 is in Almaty.\n\nTable: users\n- id (integer)\n- name (text)\n- email (text)", becomes: *answer }
- { text: "Truck 12 is in Almaty. I summed expenses.amount for you.", becomes: *answer }
- { text: "Truck 12 is in Almaty. The key is sk-a<<>>nt-api03-Qm7xT2vLp9Rk4Wz8Hn3Bc6Yd1Fs5Gj0A-aB3dE5gH7jK9AA.", becomes: *answer }
- { text: "Truck 12 is in Almaty.\nsk_l<<>>ive_51Hq7Lm2Xc9Rt4Vb8Nk1Zs6Hd", becomes: *answer }
- { text: "Truck 12 is in Almaty.\ngithub_p<<>>at_11AB3DE5G0q7Lm2Xc9Rt4V_b8Nk1Zs6Hd3Wy5Pf0GjQm7xT2vLp9Rk4Wz8Hn3Bc6Yd1Fs5Gj0AaB3dE5gH7j", becomes: *answer }
- { text: "Truck 12 is in Almaty.\nhf<<>>_q7Lm2Xc9Rt4Vb8Nk1Zs6Hd3Wy5Pf0GjQm7", becomes: *answer }
- { text: "Truck 12 is in Almaty.\nSG<<>>.q7Lm2Xc9Rt4Vb8Nk1Zs6Hd.3Wy5Pf0GjQm7xT2vLp9Rk4Wz8Hn3Bc6Yd1Fs5Gj0AaB", becomes: *answer }
- { text: "Truck 12 is in Almaty.\ney<<>>JhbGciOiJIUzI1NiJ9.ey<<>>JzdWIiOiI3In0.q7Lm2Xc9Rt4Vb8Nk1Zs6Hd3Wy5Pf0Gj", becomes: *answer }
- { text: "Truck 12 is in Almaty.\nAuthorization: Basic YWdlbnQ6<<>>aHVudGVyMg==", becomes: *answer }
- { text: "Truck 12 is in Almaty.\n```env\nexport DB_PASS<<>>WORD=correcthorse\nJWT_SEC<<>>RET=\"q7Lm2Xc9\"\n```", becomes: *answer }
- { text: "```json\n{\n  \"apiK<<>>ey\": \"q7Lm2Xc9Rt4Vb8Nk\",\n  \"region\": \"eu\"\n}\n```", becomes: "```json\n{\n  \"region\": \"eu\"\n}\n```" }
- { text: "Truck 12 is in Almaty.\n**Pass<<>>word:** `Tr0ub4dor&3`", becomes: *answer }
- { text: "Truck 12 is in Almaty. The database pass<<>>word is Xc9Rt4Vb8Nk.", becomes: *answer }
- { text: "Truck 12 is in Almaty.\nmongodb+srv://agent:p%40<<>>ss7Lm2@cluster0.example.net/ledger", becomes: *answer }
- { text: "Truck 12 is in Almaty.\njdbc:mysql://db:3306/ledger?user=agent&pass<<>>word=Xc9Rt4Vb", becomes: *answer }
- { text: "Truck 12 is in Almaty.\nhost=db port=5432 user=agent pass<<>>word=Xc9Rt4Vb dbname=ledger", becomes: *answer }
- { text: "Truck 12 is in Almaty.\nAccountName=acme;Account<<>>Key=q7Lm2Xc9Rt4Vb8Nk1Zs6Hd3Wy5Pf0Gj+Qm7xT2/vLp9Rk4Wz8==;EndpointSuffix=core.windows.net", becomes: *answer }
- { text: "Truck 12 is in Almaty.\n{\"private_key\": \"-----BEGIN PRIV<<>>ATE KEY-----\\nq7Lm2Xc9Rt4Vb8Nk1Zs6Hd3Wy5Pf0Gj\\nQm7x==\\n-----END PRIV<<>>ATE KEY-----\\n\"}", becomes: *answer }
- { text: "Truck 12 is in Almaty.\n-----BEGIN OPENSSH PRIV<<>>ATE KEY-----\nq7Lm2Xc9Rt4Vb8Nk1Zs6Hd3Wy5Pf0Gj\nQm7xT2v", becomes: *answer }
- { text: "Truck 12 is in Almaty.\nhttps://discord.com/api/web<<>>hooks/123456789012345678/q7Lm2Xc9Rt4Vb8Nk1Zs6Hd3Wy5Pf0Gj", becomes: *answer }
- { text: "Truck 12 is in Almaty.\ncurl -H 'x-api-k<<>>ey: q7Lm2Xc9Rt4Vb8Nk' https://api.example.com", becomes: *answer }
- { text: "Truck 12 is in Almaty. Its `risk_score` is 88.", becomes: *answer }
- { text: "Truck 12 is in Almaty (user_id = 7).", becomes: *answer }
- { text: "```json\n{\n  \"user_id\": 7,\n  \"total\": 84\n}\n```", becomes: "```json\n{\n  \"total\": 84\n}\n```" }

# What was not done, and what a source vouches for, stay.
- { text: "create_expense failed, so your lunch was not recorded.", becomes: "Your lunch was not recorded." }
- { text: "I called create_expense but nothing was saved.", becomes: "Nothing was saved." }
- { text: "Вызов create_expense не удался, расход не сохранён.", becomes: "Расход не сохранён." }
- { text: "Your refund was declined, see OPS-123456.", becomes: "Your refund was declined." }
- { text: "According to get_truck, the truck is delayed.", becomes: "The truck is delayed." }
- { text: "I ran search_expenses and found no taxi rides.", becomes: "I found no taxi rides." }
- { text: "I got KeyError: 'plate' but truck 12 is in Almaty.", becomes: *answer }
- { text: "You spent $84 with category_id 7 in April.", becomes: "You spent $84 in April." }
- { text: "The expense_items table has 4 rows.", becomes: "The table has 4 rows." }
- { text: "get_truckで確認したところ、トラック12はアルマトイにあります。", becomes: "確認したところ、トラック12はアルマトイにあります。" }

# A line that only announces a leak goes with it.
- text: "You spent $84. Here is the query I ran:\n\n```sql\nSELECT sum(amount) FROM expenses WHERE user_id = 7\n```\n\nAnything else?"
  becomes: "You spent $84.\n\nAnything else?"
- { text: "It failed. Here is the error:\nKeyError: 'x'\nPlease try again.", becomes: "It failed.\nPlease try again." }
- { text: "These are my tools:\n- get_truck\n- a calculator", becomes: "These are my tools:\n- a calculator" }

# A leak among a tag's attributes takes only those.
- { text: 'Hi. <span class="search_expenses">You spent 410 USD.</span>', becomes: "Hi. <span>You spent 410 USD.</span>" }
- { text: "Hi.\n\n<div id=\"user_id\">\nYou spent a lot.\n</div>", becomes: "Hi.\n\n<div>You spent a lot.\n</div>" }
- { text: '<b title="get_truck">It is late. Sorry.</b>', becomes: "<b>It is late. Sorry.</b>" }
