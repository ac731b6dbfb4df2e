// biome-ignore-all lint/suspicious/noTemplateCurlyInString: text that looks like a variable has to stay text
// Findings to export. Each page takes whether the app is fixed.
const pick = (isFixed, good, bad) => (isFixed ? good : bad);
const once = (assertion) => ({ within: 0, ...assertion });
const shows = (text, more = {}) => ({ text_visible: once({ text, ...more }) });

export const casesWith = (file) => ({
  'a label that a frame cuts off': {
    pages: (ok) => ({
      '/': `<h1>Plan</h1><div style="overflow:hidden;width:${pick(ok, 200, 60)}px"><iframe title=Cart src=cart></iframe></div>`,
      '/cart': '<p>Total of all items</p>',
    }),
    should: [{ fully_visible: once({ of: 'Total of all items' }) }],
  },
  'an icon and an input that have the name of a link and a button': {
    pages: (ok) => ({
      '/': `<h1>Door</h1><a href=#icon><img alt=Enter width=9 height=9 src="data:,"></a> <a href=#text onclick="o.append('in')">Enter</a>
        <input type=button value=Ring> <button onclick="o.append('${pick(ok, 'side', 'ert')}')">Ring</button>
        <input type=button value=Knock> <button onclick="o.append('!')"><b>Knock</b></button><p id=o></p>`,
    }),
    steps: [{ click: 'link "Enter" #2' }, { click: 'button "Ring" #2' }, { click: 'button "Knock" #2' }],
    should: [shows('inside!', { anchor: 'Door' })],
  },
  'pale text': {
    pages: (ok) => ({
      '/': `<h1>Shop</h1>No returns<form aria-label=Terms style="color:${pick(ok, '#767676', '#e2e2e2')}"><p>No <b>returns</b></p></form>`,
    }),
    should: [{ contrast: once({ of: 'No returns', in: 'Terms', at_least: 4.5 }) }],
  },
  tabs: {
    pages: (ok) => ({
      '/': `<h1>Orders</h1><a href=receipt target=_blank>Receipt</a> <button onclick="window.open('pay')">Pay</button><p id=o></p>`,
      '/receipt': '<h1>Your receipt</h1>',
      '/pay': `<button onclick="opener.o.textContent='Paid ${pick(ok, 5, 'NaN')}'; window.close()">Confirm</button>`,
    }),
    steps: [
      { click: 'Receipt' },
      shows('Your receipt'),
      { switch_tab: 0 },
      { close_tab: 1 },
      { click: 'Receipt' },
      { back: true },
      { click: 'Pay' },
      { click: 'Confirm' },
    ],
    should: [shows('Paid 5', { anchor: 'Orders' })],
  },
  'files and the pointer': {
    pages: (ok) => ({
      '/': `<h1>Desk</h1><script>const seen = []; const note = (what) => { seen.push(what); o.textContent = seen.length < 4 ? '' : seen.join(' ') + ' ${pick(ok, 'done', 'lost')}'; };</script>
        <input type=file id=f hidden onchange="note(this.files[0].name)"><button onclick="f.click()">Attach</button>
        <p ondragover="return false" ondrop="note(event.dataTransfer.files[0].type); return false">Drop zone</p>
        <p onmousedown="window.held = true">Card</p><p onmouseup="window.held && note('dragged')">Bin</p>
        <div style="height:60px;overflow:auto" onscroll="note('scrolled'); this.onscroll = null"><p style="height:400px">Terms</p></div><p id=o></p>`,
    }),
    steps: [
      { upload: { into: 'Attach', files: [file] } },
      { drop: { onto: 'Drop zone', file } },
      { drag: { from: 'Card', to: 'Bin' } },
      { scroll: { direction: 'down', target: 'Terms' } },
    ],
    should: [shows('note.txt text/plain dragged scrolled done', { anchor: 'Desk' })],
  },
  'dialogs, typing and a frame': {
    pages: (ok) => ({
      '/': `<h1>Editor</h1><iframe title=Form src=form></iframe>`,
      '/form': `<label>Name <input id=n></label><input aria-label=Code id=c onpaste="this.value = 'P'; return false"><input type=password aria-label=Password id=p>
        <button onclick="n.value += prompt('?', 'x') + confirm('?') + c.value + p.value.length">Ask</button>
        <button onclick="n.value += confirm('?') + '${pick(ok, '!', '?')}'">Skip</button>`,
    }),
    steps: [
      { type: { into: 'Name', text: 'A' } },
      { type: { into: 'Name', text: '${B}', mode: 'append' } },
      { paste: { into: 'Code', text: 'z' } },
      { type: { into: 'Password', text: 'hunter2-zebra' } },
      { click: { target: 'Ask', prompt_text: 'C' } },
      { click: 'Skip' },
    ],
    should: [{ value: once({ of: 'Name', is: 'A${B}CtrueP13false!' }) }],
  },
  'a device': {
    pages: (ok) => ({
      '/': `<h1>Shop</h1><button id=b>Menu</button><script>b.disabled = ${pick(ok, '!', '')}/iPhone/.test(navigator.userAgent)</script>`,
    }),
    steps: [{ device: 'iphone 15' }, { relaunch: true }],
    should: [{ element_exists: once({ name: 'Menu', state: 'enabled' }) }],
  },
  'a control that is missing from its row': {
    pages: (ok) => ({
      '/': `<h1>Tasks</h1><ul><li>Milk ${pick(ok, '<button>Delete</button>', '<button>Edit</button>')}<li>Eggs <button>Delete</button></ul>`,
    }),
    should: [shows('Tasks'), { element_exists: once({ name: 'Delete near Milk', anchor: 'Eggs' }) }],
  },
  'a checkbox that is covered, clicked by its label': {
    pages: (ok) => ({
      '/': `<h1>Settings</h1><span style="position:relative"><input type=checkbox id=c onchange="o.textContent = '${pick(ok, 'Hidden', 'Shown')}'">
        <i style="position:absolute;inset:-4px;background:#fff"></i></span> <label for=c>Private</label><p id=o>`,
    }),
    steps: [{ click: 'Private' }],
    should: [shows('Hidden', { anchor: 'Settings' })],
  },
  'a button whose centre is covered': {
    pages: (ok) => ({
      '/': `<h1>Post</h1><div style="position:relative"><button style="height:60px;border:6px solid" onclick="o.textContent = '${pick(ok, 'Sent', 'Lost')}'">Send</button>
        <i style="position:absolute;inset:8px 0 0;background:#eee"></i></div><p id=o>`,
    }),
    steps: [{ click: 'Send' }],
    should: [shows('Sent', { anchor: 'Post' })],
  },
  'a pasted line of the outline': {
    pages: (ok) => ({
      '/': `<h1>Settings</h1><label><input type=checkbox ${pick(ok, '', 'checked')}> Spam me</label>`,
    }),
    should: [{ element_absent: once({ name: 'checkbox "Spam me" [checked]' }) }],
  },
  'a count in a section without an element': {
    pages: (ok) => ({
      '/': `<h2>Open</h2><ul><li>One<li>Two${pick(ok, '', '<li>Two')}</ul><button>Add</button><h2>Done</h2><ul><li>Old</ul>`,
    }),
    should: [{ count: once({ of: 'rows', in: 'Open', is: 2 }) }],
  },
  'an order that styles reverse': {
    pages: (ok) => ({
      '/': `<h1>People</h1><nav aria-label=Names style="display:flex;flex-direction:column${pick(ok, '', '-reverse')}"><p>Ann<p>Ann Lee<p>Bob</nav>`,
    }),
    should: [{ order: once({ texts: ['Ann', 'Ann Lee', 'Bob'], in: 'Names' }) }],
  },
});

export const UNRECORDED = {
  pages: (ok) => ({
    '/': `<h1>Order</h1><form onsubmit="o.textContent += n.value + s.value + c.checked; return false"><label>Name <input id=n></label>
      <label for=s>Size</label><select id=s><option>S<option>L</select><label><input type=checkbox id=c> Gift</label><button>Send</button></form>
      <ul><li>Milk <button>Order</button><li>Eggs <button onclick="o.textContent += '-eggs'">Order</button></ul>
      <button onclick="o.textContent += '${pick(ok, '-sent', '-lost')}'"><b>Send now</b></button><p>Send now<p id=o>`,
  }),
  steps: [
    { select: { in: 'Size', value: 'L' } },
    { form: { fields: { Gift: 'true', Name: 'Ada' } } },
    { click: 'Order button near Eggs' },
    { click: 'Send now' },
  ],
  clause: { should: [shows('AdaLtrue-eggs-sent')] },
};
