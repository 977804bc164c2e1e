// Joins without a tap. A form that is submitted before its page has loaded replaces that page in the history,
// so Back does not join again.
document.forms[0].submit();
