// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/page/markup.h"

#include "fabric/labels.h"

static const char text_style[] =
	"body{font:14px/1.4 system-ui,sans-serif;margin:1.5em 2em;color:#222;background:#fff;"
	"print-color-adjust:exact}\n"
	"h1{font-size:1.5em;margin:0}h2{font-size:1.2em;margin-top:2em}a{color:#0550ae}\n"
	"header{max-width:1160px;padding:.7em 20px .7em 14px;border-left:6px solid var(--ink);"
	"background:var(--tint);overflow-wrap:anywhere}header p{margin:.3em 0 0}\n"
	".well{--ink:#1a7f37;--tint:#eaf6ed}.aside{--ink:#59636e;--tint:#f0f2f4}\n"
	".doubt{--ink:#8a5a00;--tint:#fff4d1}.fault{--ink:#b71c1c;--tint:#fdeceb}\n"
	"table{border-collapse:collapse}tr{scroll-margin-top:3em}\n"
	"tr:target{background:#fff8d0;outline:2px solid #222}\n"
	"th,td{padding:.3em .6em;border-bottom:1px solid #ddd;text-align:left;vertical-align:top}\n"
	"thead th{position:sticky;top:0;background:#fff}small{color:#666;display:block}\n"
	".n{text-align:right;font-variant-numeric:tabular-nums;white-space:nowrap}\n"
	".end{min-width:12em;max-width:30em;overflow-wrap:anywhere;overflow:hidden}\n"
	".why{max-width:50em;overflow-wrap:anywhere;overflow:hidden}td p{margin:0 0 .2em}\n"
	".word{color:var(--ink);font-weight:700}ul{margin:0;padding:0;list-style:none}\n"
	".key{max-width:1200px}.key>span{margin-right:1.5em;display:inline-block}\n";

static const char timeline_style[] =
	".span{display:flex;justify-content:space-between;font-weight:400;width:488px}\n"
	"td svg{width:488px;height:28px;display:block}td path{fill:currentColor}\n"
	"path.drained,path.disabled,path.down{stroke:currentColor;stroke-width:5}\n"
	"path.drained{stroke-width:2}path.down{stroke-dasharray:4 2}\n"
	".axis{color:#bbb}.signs{color:#7c8da0}.bad{color:#c62828}.drained{color:#e8a000}\n"
	".disabled{color:#222}.down{color:#0550ae}.repair{color:#1a7f37}.relapse{color:#8e24aa}\n";

/* Each mark differs from the others in its outline or its darkness, and not only in colour. */
static const char picture_style[] =
	"#fabric{display:block;width:100%;min-width:900px;max-width:1200px;margin-top:1em}\n"
	"svg text{font:12px monospace;text-anchor:middle;fill:#222;unicode-bidi:bidi-override}\n"
	"svg .tier{font:700 14px system-ui,sans-serif;text-anchor:start}\n"
	"svg .count{font:12px system-ui,sans-serif;text-anchor:start;fill:#59636e}\n"
	"svg rect{fill:#fff;stroke:#98a4b1;rx:3px}svg .group rect{fill:#eef1f5;stroke:none}\n"
	".links{fill:none;stroke:#b4bec9}.links.many{stroke:#d8dee5}\n"
	".cable{fill:none;stroke:var(--ink);stroke-width:2.5;stroke-linejoin:round}\n"
	".tag .cable{display:none;pointer-events:none}.tag:hover .cable,.tag:focus .cable{display:inline}\n"
	".cable:hover{stroke-width:5}a:hover rect,a:focus rect{stroke-width:4}\n"
	".aside>rect,.doubt>rect,.fault>rect{fill:var(--tint);stroke:var(--ink);stroke-width:2}\n"
	".doubt>rect,.doubt.cable{stroke-dasharray:5 3}.aside>rect,.aside.cable{stroke-dasharray:2 3}\n"
	".several>rect{fill:var(--ink)}.gone>rect{fill:#000;stroke:#000;rx:9px}\n"
	".several>text,.gone>text{fill:#fff;font-weight:700}\n"
	"svg .word{fill:var(--ink);font-weight:700}.key svg{vertical-align:middle}\n";

void tg_html(const char *format, ...)
{
	g_autofree char *text = NULL;
	va_list arguments;

	va_start(arguments, format);
	text = g_markup_vprintf_escaped(format, arguments);
	va_end(arguments);
	fputs(text, stdout);
}

void tg_html_port(const struct tg_port *port)
{
	if (port->id.guid)
		tg_html("<bdi>%s</bdi>/%s", tg_short_node_text(port).str,
			tg_numbered_label(port).str);
	else
		tg_html("an unknown port");
}

void tg_html_begin(const char *title)
{
	tg_html("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
		"<meta http-equiv=\"Content-Security-Policy\" "
		"content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
		"<meta name=\"viewport\" content=\"width=device-width\">\n<title>%s</title>\n",
		title);
	printf("<style>\n%s%s%s</style></head><body>\n", text_style, timeline_style, picture_style);
}

void tg_html_end(void)
{
	puts("</body></html>");
}
