import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import './tokens.css';
import './base.css';
import { App } from './shell/App';
import { queryClient } from './state/engine';
import { installDoubleClickGuard } from './state/double-click-guard';

const root = document.getElementById('root') ?? document.body;

function onUncaughtError(error: unknown): void {
  console.error(error);
  root.textContent = `Greychain has run into a fault (${String(error)}). Reload the page: what was saved is intact.`;
}

installDoubleClickGuard();
createRoot(root, { onUncaughtError }).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
